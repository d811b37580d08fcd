// By default a build may ask npm for advisories, and `next dev` writes an AGENTS.md.
export default { agentRules: false, experimental: { agentUpgrade: false } };
