// What must happen before an SDK is loaded.

import "./platform.js";
import { holdUntilFirstRun } from "./install.js";

holdUntilFirstRun();
