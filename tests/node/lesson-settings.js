/** A lesson's lab as the API takes it. One that computes only its figures gets the fewest replicates. */
export function requestOf({ id, v, study, controls, figures, compute, theme, ...settings }) {
  const fewest = { deformation: { gammas: 1 }, learners: { learners: settings.learner } }[study];
  return { study, settings: { ...settings, ...(compute === "shown" && fewest && { ...fewest, replicates: 1 }) } };
}
