/**
 * The options of a test that needs something which a machine may lack. Without it the test is skipped, except in CI,
 * where its whole file fails.
 * @param {string | false} lack Why the test cannot run here, if it cannot.
 */
export function skipOutsideCi(lack) {
  if (lack && process.env.CI) throw new Error(`CI cannot run this test: ${lack}`);
  return { skip: lack };
}

export const onLinux = () => skipOutsideCi(process.platform !== "linux" && "it needs Linux");
