// The build puts this in place of `fs` throughout the extension. Electron's `fs` shows an `.asar` file as a folder, and
// its `original-fs` does not. The switch that Baton's own scripts use would affect every extension in the host.
module.exports = process.getBuiltinModule('original-fs') ?? process.getBuiltinModule('fs');
