/** Whether the user has just pressed something that is now gone from the page, so the new page must take the focus. */
export function hasLostFocus(): boolean {
  return navigator.userActivation.isActive && document.hasFocus() && document.activeElement === document.body;
}
