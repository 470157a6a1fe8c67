export function simulatorPanel() {}
