// Imported first by each of Baton's own scripts. In a desktop editor they run on Electron, whose `fs` shows an `.asar`
// file as a folder. To Baton it is a file like any other. Unlike ELECTRON_NO_ASAR, this switch reaches no child.
Object.assign(process, { noAsar: true });
