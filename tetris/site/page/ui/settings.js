// What `tetris site` wrote into the page, and two helpers that every part uses.
export const byId = (id) => document.getElementById(id);
export const settings = JSON.parse(byId("settings").textContent);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
