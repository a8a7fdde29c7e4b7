package store

import (
	"context"
	"database/sql"
	"strings"
)

// statements prepares each statement once. It ignores cancellation: every
// statement is short, and watching a context costs a goroutine per query.
type statements struct {
	conn  *sql.Conn
	cache map[string]*sql.Stmt
}

func (s *statements) get(statement string) (*sql.Stmt, error) {
	if stmt := s.cache[statement]; stmt != nil {
		return stmt, nil
	}
	// A write transaction holds the whole database, so it needs no row locks.
	stmt, err := s.conn.PrepareContext(context.Background(), strings.TrimSuffix(statement, forUpdate))
	if err == nil {
		s.cache[statement] = stmt
	}
	return stmt, err
}

func (s *statements) exec(_ context.Context, statement string, args ...any) (int64, error) {
	stmt, err := s.get(statement)
	if err != nil {
		return 0, err
	}
	return affected(stmt.Exec(args...))
}

func (s *statements) query(_ context.Context, each func(*sql.Rows) error, statement string, args ...any) error {
	stmt, err := s.get(statement)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	return eachRow(rows, each)
}

func (s *statements) close() error {
	for _, stmt := range s.cache {
		_ = stmt.Close() // it only repeats the statement's last error
	}
	return s.conn.Close()
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
