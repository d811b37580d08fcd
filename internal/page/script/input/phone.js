// On a phone, a page that is too wide has a viewport larger than the screen.

/** Tells whether a point of the viewport is on the screen. @param {{x: number, y: number}} point */
export function isOnPhoneScreen({ x, y }) {
  if (!visualViewport) return true;
  const { offsetLeft, offsetTop, width, height } = visualViewport;
  return x >= offsetLeft && x <= offsetLeft + width && y >= offsetTop && y <= offsetTop + height;
}
