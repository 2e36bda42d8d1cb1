// Brings into sight the part of the page that an action has changed.
import { changeView, type Tab } from "./view.ts";

export const TIMELINE_ID = "timeline";

export function revealTimeline(): void {
  document.getElementById(TIMELINE_ID)?.scrollIntoView({ block: "nearest" });
}

/** The verdict scrolls away, which leaves the screen to the plot and the view. */
export function openTab(tab: Tab): void {
  changeView({ tab });
  const timeline = document.getElementById(TIMELINE_ID);
  const isBelowVerdict =
    timeline && timeline.getBoundingClientRect().top > Number.parseFloat(getComputedStyle(timeline).scrollMarginTop);
  if (isBelowVerdict) timeline.scrollIntoView();
}
