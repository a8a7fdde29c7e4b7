// Package seeds reads the addresses at which crawls start.
//
// [Read] takes a list as people keep it, in plain text or as a table. [Parse]
// takes one address. [CheckNotification] takes one that a stranger sent to the
// registry. None of them makes a request or looks up a name.
package seeds
