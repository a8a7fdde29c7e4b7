// Package politeness decides what a site permits and how fast it may be asked.
// It does no I/O.
//
// [Parse] reads a robots.txt (RFC 9309). [Robots.For] compiles the group that
// applies to a crawler into a [Policy], and [Policy.Decide] gives for each
// address a [Decision] that names the rule, its line and its group.
// [Directives] holds what a page itself asks of crawlers.
package politeness
