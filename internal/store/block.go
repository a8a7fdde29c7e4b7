package store

import (
	"context"
	"database/sql"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// Block is a domain whose owner asked us to stay away.
type Block struct {
	// Domain is a host name, which covers its subdomains and every port, or
	// one host and port.
	Domain string
	Note   string
	At     time.Time
}

// Block adds a domain to the block list.
func (s *Store) Block(ctx context.Context, domain, note string) error {
	_, err := s.change(ctx, `INSERT INTO blocks VALUES (?, ?, ?) ON CONFLICT (domain) DO UPDATE SET note = excluded.note`,
		text(domain), text(note), micros(time.Now()))
	return err
}

// Unblock takes a domain off the block list, and reports whether it was there.
func (s *Store) Unblock(ctx context.Context, domain string) (bool, error) {
	n, err := s.change(ctx, `DELETE FROM blocks WHERE domain = ?`, text(domain))
	return n > 0, err
}

// Blocks returns the block list.
func (s *Store) Blocks(ctx context.Context) ([]Block, error) {
	return all(ctx, s.db, func(rows *sql.Rows) (b Block, err error) {
		err = rows.Scan(&b.Domain, &b.Note, timeColumn{&b.At})
		return b, err
	}, `SELECT domain, note, blocked_at FROM blocks ORDER BY domain`)
}

// Blocked reports whether the block list covers a normalised address.
func (s *Store) Blocked(ctx context.Context, u *url.URL) (bool, error) {
	names := covering(u)
	n, err := one(ctx, s.db, scanValue[int], `SELECT COUNT(*) FROM blocks WHERE domain IN (`+marks("?", len(names))+`)`, names...)
	return n > 0, err
}

// covering lists each way in which a block can name an address's host.
func covering(u *url.URL) []any {
	host, port := strings.TrimSuffix(text(u.Hostname()), "."), u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	if _, err := netip.ParseAddr(host); err == nil {
		return []any{host, "[" + host + "]", net.JoinHostPort(host, port)}
	}
	var names []any
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		names = append(names, host, host+":"+port)
	}
	return names
}
