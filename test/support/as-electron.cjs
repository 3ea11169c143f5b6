// Preloaded, it makes Node look like the Electron of a desktop editor to any library that asks.
process.versions.electron = '41.1.0';
