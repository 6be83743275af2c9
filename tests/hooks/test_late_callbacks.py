"""The guard comes back for what a Node operation left behind, and the process still ends."""

SCRIPT = """
    import { defineHalf, verify } from "sdk-parity";
    const leave = () => void setTimeout(() => console.log("ran late"), 500);
    const operations = [{ name: "leave", expect: { result: null } }];
    await verify({ version: 2, operations }, defineHalf({ client: () => ({}), handlers: { leave } }));
    // As Node does in a forked process, such as a test runner's worker, while a message waits.
    let ticks = 0;
    for (const event of ["newListener", "removeListener"]) {
      process.on(event, () => ticks++ < 1000 && process.nextTick(() => {}));
    }
    process.on("exit", () => console.log(ticks < 1000 ? "ended" : "looped"));
"""


def test_what_installing_the_guard_schedules_is_no_callback_of_the_operation(project):
    project.write("script.mjs", SCRIPT)
    done = project.run("node", "script.mjs")
    assert (done.returncode, done.stdout.splitlines()[-2:]) == (0, ["ran late", "ended"]), done.stderr
