// The tests that need nothing but the project, and the main path in a browser.
import "./build.js";
import { installBrowserIfNone } from "./browser.js";
import { playwright, vitest } from "./run.js";

installBrowserIfNone();
vitest(["--project=main*"]);
playwright(["test", "--project=main"]);
