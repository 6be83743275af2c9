// The hooks that must be in place before an SDK is loaded, since it may keep what it finds then.

import { installClockHooks } from "./clock.js";
import { installLogHooks } from "./exposure.js";
import { installSeedHooks } from "./seed.js";
import { installThreadHook } from "./threads.js";

installThreadHook();
installClockHooks();
installSeedHooks();
installLogHooks();
