// Keeps requests in order, so that an old answer never undoes a newer one.

/** Gives a function that runs `ask` once the earlier ones are done, and shows its answer. */
export function oneAtATime(show) {
  let queue = Promise.resolve();
  return (ask) => {
    const done = queue.then(ask).then(show);
    queue = done.catch(() => {});
    return done.then(); // `done` now counts as caught, so its refusal would never be shown
  };
}
