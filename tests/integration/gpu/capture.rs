//! A RenderDoc capture has the expected debug labels, object names and draws.

use std::process::Command;

use crate::common::{Sandbox, stderr};

/// Each recorded call of this name, as XML.
fn calls<'a>(xml: &'a str, name: &str) -> Vec<&'a str> {
    let name = format!("name=\"{name}\"");
    xml.split("<chunk ")
        .filter(|chunk| chunk.lines().next().is_some_and(|head| head.contains(&name)))
        .collect()
}

fn argument<'a>(call: &'a str, name: &str) -> &'a str {
    let (_, element) = call.split_once(&format!("name=\"{name}\"")).unwrap();
    element.split(['>', '<']).nth(1).unwrap()
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_capture_holds_the_labels_the_secondaries_and_the_instanced_draws() {
    for sandbox in Sandbox::of_each_class() {
        let bench = "bench --bunnies 1000 --frames 1 --capture frame.rdc";
        assert!(sandbox.failure(&format!("{bench} --validate"), 1).contains("silences validation"));
        sandbox.json(bench);
        let mut convert = Command::new("renderdoccmd");
        convert
            .args(["convert", "-c", "xml", "-f", "frame.rdc", "-o", "frame.xml"])
            .current_dir(sandbox.path(""));
        let output = convert.output().expect("renderdoccmd is installed");
        assert!(output.status.success(), "{}", stderr(&output));
        let xml = std::fs::read_to_string(sandbox.path("frame.xml")).unwrap();

        let labels = calls(&xml, "vkCmdBeginDebugUtilsLabelEXT");
        let labels: Vec<_> = labels.iter().map(|call| argument(call, "pLabelName")).collect();
        for label in ["scene", "props", "cull", "static scenery", "wall", "ground", "sky", "effects", "hud"] {
            assert!(labels.contains(&label), "no `{label}` in {labels:?}");
        }
        for name in ["off-screen target", "surface.frag", ": instances"] {
            assert!(xml.contains(name), "nothing is named `{name}`");
        }

        let executed = calls(&xml, "vkCmdExecuteCommands");
        assert_eq!(executed.len(), 1);
        assert!(argument(executed[0], "commandBufferCount").parse::<u32>().unwrap() == 4);
        assert!(calls(&xml, "vkCmdDrawIndexedIndirect").len() >= 5);

        let draws = calls(&xml, "vkCmdDrawIndexed");
        let instanced =
            draws.iter().map(|call| argument(call, "instanceCount")).filter(|&count| count != "1");
        let labelled = instanced
            .filter(|count| labels.iter().any(|label| label.starts_with(&format!("bunny x{count}:"))));
        assert!(labelled.count() >= 3, "{labels:?}");
    }
}
