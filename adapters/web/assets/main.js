// Every page works without this. It keeps them current, and adds the keyboard.
import "./address.js";
import "./clock.js";
import "./desk.js";
import "./dialogs.js";
import "./keys.js";
import "./notify.js";
import "./live.js";
import "./offline.js";
import "./scroll.js";
import "./steady.js";
import "./ticks.js";
