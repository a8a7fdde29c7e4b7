package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

// forUpdate ends a SELECT whose rows the transaction must keep to itself.
const forUpdate = ` FOR UPDATE`

// defaultConnections is the size of the pool unless the URL has pool_max_conns.
const defaultConnections = 10

// Connect opens the store in a PostgreSQL database, and makes its tables if
// need be. No error shows the URL's password.
//
// The server ends a transaction that has idled for stall, so that a frozen
// process cannot keep rows locked against its successor.
func Connect(ctx context.Context, databaseURL string, stall time.Duration) (*Store, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil { // pgx's message quotes the URL, and cannot find the password in a malformed one
		return nil, errors.New("the database URL is malformed: write it as postgres://USER:PASSWORD@HOST:PORT/NAME, with special characters percent-encoded")
	}
	if !strings.Contains(databaseURL, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = 10 * time.Second
	}
	conn.RuntimeParams["application_name"] = "grcrawler"
	conn.RuntimeParams["idle_in_transaction_session_timeout"] = strconv.FormatInt(stall.Milliseconds(), 10)
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err == nil {
		s := &Store{&postgres{pgQuerier[*sql.DB]{stdlib.OpenDBFromPool(pool)}, pool}}
		if err = s.migrate(ctx); err == nil {
			return s, nil
		}
		_ = s.Close()
	}
	return nil, fmt.Errorf("cannot open the database %s on %s:%d: %w", conn.Database, conn.Host, conn.Port, err)
}

// Pool returns the connections of a PostgreSQL store, or nil for SQLite.
func (s *Store) Pool() *pgxpool.Pool {
	if db, ok := s.db.(*postgres); ok {
		return db.pool
	}
	return nil
}

type postgres struct {
	pgQuerier[*sql.DB]
	pool *pgxpool.Pool
}

func (db *postgres) write(ctx context.Context, fn func(querier) error) error {
	tx, err := db.on.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := fn(pgQuerier[*sql.Tx]{tx}); err != nil {
		_ = tx.Rollback() // a lost connection rolls back by itself
		return err
	}
	return tx.Commit()
}

func (*postgres) now(ctx context.Context, q querier) (time.Time, error) {
	return one(ctx, q, scanValue[time.Time], `SELECT clock_timestamp()`)
}

func (*postgres) dialect(statement string) string {
	return strings.NewReplacer("{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "{bytes}", "BYTEA",
		"{clustered}", "", "{schemalock}", "SELECT pg_advisory_xact_lock(hashtext('grcrawler schema'))").Replace(statement)
}

func (db *postgres) close() error {
	defer db.pool.Close()
	return db.on.Close()
}

type pgQuerier[T interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}] struct{ on T }

func (q pgQuerier[T]) exec(ctx context.Context, statement string, args ...any) (int64, error) {
	return affected(q.on.ExecContext(ctx, numbered(statement), args...))
}

func (q pgQuerier[T]) query(ctx context.Context, statement string, args ...any) (*sql.Rows, error) {
	return q.on.QueryContext(ctx, numbered(statement), args...)
}

// numbered rewrites each ? as $1, $2 and so on.
func numbered(statement string) string {
	out := make([]byte, 0, 2*len(statement))
	n := int64(0)
	for _, c := range []byte(statement) {
		if c == '?' {
			n++
			out = strconv.AppendInt(append(out, '$'), n, 10)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
