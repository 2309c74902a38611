// The filters, the open clip and its layers live in the address, so Back works and a view can be shared.

export const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function addressWith(changes) {
  const fields = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value != null);
  return `#${new URLSearchParams(fields)}`;
}

/** Go somewhere that Back returns from. */
export function go(changes) {
  location.hash = addressWith(changes);
}

/** Note a change that the page has already made. */
export function remember(changes) {
  history.replaceState(null, "", addressWith(changes));
}
