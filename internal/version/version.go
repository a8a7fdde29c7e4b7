// Package version names this release.
package version

// Number is the release's version, as it stands in the User-Agent header.
const Number = "0.1.0"
