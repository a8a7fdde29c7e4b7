// Package store is the only truth of a crawl: the registry, the sites, each
// address that they led to with its outcome and triples, the robots.txt files
// obeyed, and the leases and pauses of domains.
//
// One Store type and one set of SQL statements serve SQLite and PostgreSQL.
// What differs between them stands behind the backend interface.
//
// Readers walk Sites, then a site's Pages or Entries, then an entry's Chunks.
// These iterators read in small batches and hold no connection between them,
// so memory stays flat and a loop's body may use the store. Their names say
// what they yield; an error comes last, with a nil or zero value.
//
// The crawler writes through Commit, which is one transaction, durable when it
// returns, and refused unless the domain's Lease is still the newest.
package store
