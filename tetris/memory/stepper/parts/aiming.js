// Keeps the columns that a slide changes in view.
const sideways = new Sideways(byId("memory-window"), byId("out-of-view"));
let aimedAt = null;

listeners.push(({ step, lanes, memory }) => {
  const [count, busy] = pool[lanes];
  sideways.keepsSecret = isAsking();
  if (memory !== aimedAt?.memory || step !== aimedAt.step || lanes !== aimedAt.lanes) sideways.take({ count, busy, ...geometry });
  if (step !== aimedAt?.step || lanes !== aimedAt.lanes) sideways.aim(step === aimedAt?.step);
  else sideways.tell();
  aimedAt = { step, lanes, memory };
});
