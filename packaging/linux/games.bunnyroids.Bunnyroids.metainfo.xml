<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>games.bunnyroids.Bunnyroids</id>
  <name>Bunnyroids</name>
  <summary>Hold out against 100,000 bunnies</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT OR Apache-2.0</project_license>
  <description>
    <p>
      Hunt the warrens, outrun the stampedes and beat a boss, alone or with up to seven friends who join by an invite code.
      There is also first-person Asteroids with bunnies that split, a rocket arena, and a level editor.
    </p>
  </description>
  <launchable type="desktop-id">games.bunnyroids.Bunnyroids.desktop</launchable>
  <provides>
    <binary>bunnyroids</binary>
  </provides>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
    <control>gamepad</control>
  </supports>
  <content_rating type="oars-1.1">
    <content_attribute id="violence-cartoon">moderate</content_attribute>
    <content_attribute id="social-chat">intense</content_attribute>
  </content_rating>
  <releases>
    <release version="0.2.0" date="2027-01-02"/>
  </releases>
</component>
