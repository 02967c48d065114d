// Each module listens on the document, so it goes on working when a page is replaced in place.

import "./build.js";
import "./dialogs.js";
import "./files.js";
import "./filters.js";
import "./keys.js";
import "./lines.js";
import "./map.js";
import "./saving.js";
import "./senses.js";
import "./table.js";
import { announce } from "./page.js";

announce();
