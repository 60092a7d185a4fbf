# Turns the list of {name, bunnies, ms, driver} that scripts/compare gathers into a table and a plot.

def counts: [50, 1000, 10000, 100000];
def median: sort | if length == 0 then null else (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 end;
def ms($name; $bunnies): map(select(.name == $name and .bunnies == $bunnies).ms) | median;
def driver($name): map(select(.name == $name).driver)[0] // "not run";
def rounded: if . == null then "not run" else . * 10 | round / 10 | tostring end;
def commas: tostring | sub("000$"; ",000");

def table($hardware; $build):
  ms("lists"; 50) as $lists
  | "Median ms a frame on \($hardware), with the \($build) build, over \(map(select(.name == "classic")) | length) rounds.",
    "The driver is \(driver("game")); the newer one is \(driver("game_new")).",
    "Display lists took \($lists | rounded) ms with 50 bunnies.",
    "",
    "| Bunnies | Bunnyroids | Speed-up over display lists drawing 50 | Bunnyroids, newer driver | Bevy, newer driver | Speed-up over Bevy |",
    "|--:|--:|--:|--:|--:|--:|",
    (counts[] as $n | [ms("game", "game_new", "bevy"; $n)] as [$game, $new, $bevy]
      | [($n | commas), ($game, $lists / $game, $new, $bevy, ($bevy | if . then . / $new else . end) | rounded)]
      | "| \(join(" | ")) |"),
    "",
    "The classic game's whole frame took \(ms("classic"; 0) | rounded) ms, \(ms("classic"; 0) / ms("lists"; 0) * 100 | round / 100) times the \(ms("lists"; 0) | rounded) ms of display lists with no bunnies.",
    ([ms("town", "bevy_town", "bevy_town_occlusion"; 20000)] as [$town, $plain, $occluding] | select($town)
      | "A town of 20,000 entities took \($town | rounded) ms on the newer driver. Bevy took \($plain | rounded) ms, or \($occluding | rounded) ms with its occlusion culling; the faster is \([$plain, $occluding] | min / $town | rounded) times as long.");

# Both axes are logarithmic.
def x: 60 + (. / 30 | log10) * 150 | round;
def y: 330 - (. / 5 | log10) * 130 | round;

def series($name; $title; $colour; $row):
  [counts[] as $n | ms($name; $n) | values | [($n | x), y]]
  | select(length > 0)
  | "<polyline points='\(map("\(.[0]),\(.[1])") | join(" "))' fill='none' stroke='\($colour)' stroke-width='2'/>",
    (.[] | "<circle cx='\(.[0])' cy='\(.[1])' r='4' fill='\($colour)'/>"),
    "<text x='610' y='\(50 + 22 * $row)' fill='\($colour)'>\($title)</text>";

def plot:
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 380' font-family='sans-serif' font-size='13'>",
  "<rect width='800' height='380' fill='white'/><text x='60' y='18'>Milliseconds a frame, against bunnies</text>",
  ((5, 10, 20, 50, 100, 200, 500, 1000) | "<path d='M60 \(y)H600' stroke='#ddd'/><text x='52' y='\(y + 4)' text-anchor='end'>\(.)</text>"),
  (counts[] | "<text x='\(x)' y='354' text-anchor='middle'>\(commas)</text>"),
  series("lists"; "Display lists"; "#b3412e"; 0),
  series("game"; "Bunnyroids"; "#1f5fbf"; 1),
  series("game_new"; "Bunnyroids, newer driver"; "#14866d"; 2),
  series("bevy"; "Bevy, newer driver"; "#8a5fb0"; 3),
  "</svg>";
