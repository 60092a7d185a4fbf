//! The kinds of line in a level, each with its syntax.

use super::words::keywords;

keywords! {
    /// The first word of a line.
    enum Keyword {
        Model = "m", "m MODEL.obj TEXTURE.png";
        Entity = "e", "e X Y Z  PITCH YAW ROLL  SCALE [ground] [ghost] [animation=NAME]";
        Body = "i", "i HEIGHT WIDTH EYE";
        Platform = "p", "p X Y Z  X Y Z  R G B [yaw=A] [glow] [ghost] [invisible]";
        PlatformAlias = "h", "h X Y Z  X Y Z  R G B [yaw=A] [glow] [ghost] [invisible]";
        Ramp = "ramp", "ramp X Y Z  X Y Z  R G B [rise=+x] [yaw=A] [glow] [ghost] [invisible]";
        Stairs = "stairs", "stairs X Y Z  X Y Z  R G B [rise=+x] [yaw=A] [glow] [ghost] [invisible]";
        Include = "include", "include FILE  X Y Z  YAW";
        Title = "title", "title TEXT";
        Author = "author", "author TEXT";
        Mod = "mod", "mod FILE";
        Start = "f", "f X Y Z  PITCH YAW ROLL";
        World = "world", "world flat, world hills or world enclosed";
        Texture = "texture", "texture FILE [tile=N]";
        Bunny = "bunny", "bunny X Y Z";
        Pad = "pad", "pad X Y Z  X Y Z [ground]";
        Teleport = "teleport", "teleport X Y Z  X Y Z  YAW [ground]";
        Hurt = "hurt", "hurt X Y Z  X Y Z [damage=N] [ground]";
        Item = "item", "item KIND X Y Z [ground]";
        Flag = "flag", "flag TEAM X Y Z [ground]";
        Sun = "sun", "sun X Y Z  R G B [power=N] [off]";
        Ambient = "ambient", "ambient R G B";
        Light = "light", "light X Y Z  R G B [power=N] [linear=N] [quadratic=N] [size=N] [radius=M] [noshadow]";
        Spot = "spot", "spot X Y Z  X Y Z  R G B [angle=45deg] [power=N] [linear=N] [quadratic=N] [size=N] [radius=M] [noshadow]";
        Sky = "sky", "sky [day] [dusk] [night] R G B  R G B";
        Fog = "fog", "fog METRES [off]";
    }
}

impl Keyword {
    /// Whether it is about the level as a whole, and so has no effect in an included file.
    pub fn is_global(self) -> bool {
        use Keyword::*;
        matches!(self, Body | Start | World | Bunny | Flag | Sun | Ambient | Sky | Fog | Title | Author | Mod)
    }
}

#[test]
fn every_keyword_starts_its_own_form_and_is_in_the_manual() {
    let manual = include_str!("../../docs/levels.md");
    for name in Keyword::names() {
        assert_eq!(Keyword::parse(&name.to_uppercase()).unwrap().form().split(' ').next(), Some(name));
        assert!([" ", "`"].iter().any(|end| manual.contains(&format!("`{name}{end}"))), "{name}");
    }
}
