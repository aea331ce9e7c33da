// The code for all that a world can hold, which one that is read from a file or from bytes may need.
import "./characters.js";
import "./forces.js";
import "./joints.js";
import "./shapes.js";
