import {
  drawCharts,
  drawOnce,
  drawPlot,
  fetchFirstPlot,
  setUpPlots,
} from "../../../features/cells/plots.js";
import { setUpExercises } from "../../../features/exercises/exercises.js";
import { setUpRunButtons } from "../../../features/runner/js/buttons.js";
import { setUpSearch } from "../../../features/search/search_dialog.js";
import { setUpStudyTools } from "../../../features/study/start.js";
import { setUpNotebookLinks } from "../../notebook/addressing.js";
import { setUpSlides } from "../../slides/opening.js";
import { goToMeantPlace } from "./arriving.js";
import { setUpMenu } from "./menu.js";
import { setUpOverflow } from "./overflow.js";
import { root } from "./preferences.js";
import { setUpPrinting } from "./printing.js";
import { setUpLanguageSwitch, setUpThemeSwitch } from "./switches.js";

fetchFirstPlot();
setUpLanguageSwitch();
setUpThemeSwitch();
setUpMenu();
setUpSearch();
setUpExercises();
setUpNotebookLinks();
setUpOverflow();
setUpPrinting();
goToMeantPlace();
// A deck draws its own plots.
setUpSlides({ drawCharts, drawOnce }).then(() => root.dataset.slides || setUpPlots());
setUpRunButtons(drawPlot);
setUpStudyTools(drawPlot);
