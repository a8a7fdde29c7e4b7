// Package docs carries into the binary the page that the server shows.
package docs

import _ "embed"

// CrawlerPage is crawler-page.md. Text between <!--name--> and <!--/--> is
// what a reader of the file sees; the server puts its template of that name there.
//
//go:embed crawler-page.md
var CrawlerPage string
