// The platforms that have a binary. Each name is `process.platform` and `process.arch`.

export const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];

export const CURRENT_PLATFORM = `${process.platform}-${process.arch}`;

export const getPackageName = (platform: string) => `@loopdsl/${platform}`;

export const getBinaryName = (platform: string) => (platform.startsWith("win32") ? "loopdsl.exe" : "loopdsl");
