package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"
)

// FileName is the database's name in a crawl directory.
const FileName = "grcrawler.db"

// ErrNoStore says that a directory holds no crawl.
var ErrNoStore = errors.New("no crawl is stored there")

// Open opens the store of a crawl directory that already has one.
func Open(ctx context.Context, dir string) (*Store, error) {
	if _, err := os.Stat(filepath.Join(dir, FileName)); errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; run crawl first, or name another --dir", dir, ErrNoStore)
	}
	return Create(ctx, dir)
}

// Create opens the store of a crawl directory, and makes both if need be.
func Create(ctx context.Context, dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot make the crawl directory: %w", err)
	}
	path := filepath.Join(dir, FileName)
	db, err := openSQLite(ctx, path)
	if err == nil {
		s := &Store{db}
		if err = s.migrate(ctx); err == nil {
			return s, nil
		}
		_ = db.close()
	}
	return nil, fmt.Errorf("cannot open the store %s: %w", path, err)
}

// sqlite reads through a small pool and writes through one connection, whose
// goroutine puts all waiting writes into one transaction and so one sync.
type sqlite struct {
	*statements
	path    string
	readers *sql.DB
	writers *sql.DB
	conn    *sql.Conn
	jobs    chan writeJob
	closing sync.Once
	closed  chan struct{}
	stopped chan struct{}
}

type writeJob struct {
	fn   func(querier) error
	done chan error
}

const (
	sqliteReaders = 4
	maxBatch      = 256
)

func openSQLite(ctx context.Context, path string) (*sqlite, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := "file:" + (&url.URL{Path: filepath.ToSlash(abs)}).EscapedPath() + "?_pragma=busy_timeout(60000)"
	db := &sqlite{path: path, jobs: make(chan writeJob), closed: make(chan struct{}), stopped: make(chan struct{})}
	db.writers, err = driver.Open(name + "&_pragma=synchronous(full)&_pragma=cache_size(-8000)" +
		"&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(67108864)&_pragma=temp_store(memory)")
	if err != nil {
		return nil, err
	}
	if db.conn, err = db.writers.Conn(ctx); err == nil {
		err = useWAL(ctx, db.conn)
	}
	if err == nil {
		db.readers, err = driver.Open(name + "&_pragma=query_only(1)")
	}
	if err != nil {
		if db.conn != nil {
			_ = db.conn.Close()
		}
		return nil, errors.Join(err, db.writers.Close())
	}
	db.readers.SetMaxOpenConns(sqliteReaders)
	db.readers.SetMaxIdleConns(sqliteReaders)
	db.statements = &statements{prepare: db.readers.PrepareContext}
	go db.writer()
	return db, nil
}

// useWAL sets the journal mode. When two processes create a store at once,
// SQLite fails this at once instead of waiting, so it is tried again.
func useWAL(ctx context.Context, conn *sql.Conn) (err error) {
	for range 100 {
		if _, err = conn.ExecContext(ctx, `PRAGMA journal_mode = wal`); !errors.Is(err, sqlite3.BUSY) {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}

func (db *sqlite) write(_ context.Context, fn func(querier) error) error {
	job := writeJob{fn, make(chan error, 1)}
	select {
	case db.jobs <- job:
	case <-db.closed:
		return sql.ErrConnDone
	}
	err := <-job.done
	switch {
	case errors.Is(err, sqlite3.FULL):
		return fmt.Errorf("cannot write to %s: the disk is full; free some space and run the same command again (%w)", db.path, err)
	case errors.Is(err, sqlite3.IOERR):
		return fmt.Errorf("cannot write to %s: the disk is full or failing; free some space and run the same command again (%w)", db.path, err)
	}
	return err
}

func (db *sqlite) writer() {
	defer close(db.stopped)
	q := &statements{prepare: db.conn.PrepareContext}
	defer q.close()
	for {
		var batch []writeJob
		select {
		case job := <-db.jobs:
			batch = append(batch, job)
		case <-db.closed:
			return
		}
		batch = db.gather(batch)
		err := transact(q, batch)
		for i, job := range batch {
			if err != nil && len(batch) > 1 {
				job.done <- transact(q, batch[i:i+1]) // one write's failure is not the others'
			} else {
				job.done <- err
			}
		}
	}
}

func (db *sqlite) gather(batch []writeJob) []writeJob {
	for len(batch) < maxBatch {
		select {
		case job := <-db.jobs:
			batch = append(batch, job)
		default:
			return batch
		}
	}
	return batch
}

func transact(q querier, batch []writeJob) error {
	ctx := context.Background()
	_, err := q.exec(ctx, `BEGIN IMMEDIATE`)
	for i := 0; err == nil && i < len(batch); i++ {
		err = batch[i].fn(q)
	}
	if err == nil {
		_, err = q.exec(ctx, `COMMIT`)
	}
	if err != nil {
		_, _ = q.exec(ctx, `ROLLBACK`) // fails if SQLite has already rolled back
	}
	return err
}

func (db *sqlite) atomic(ctx context.Context, fn func(querier) error) error {
	return db.write(ctx, fn)
}

func (*sqlite) now(context.Context, querier) (time.Time, error) { return time.Now(), nil }

func (*sqlite) dialect(statement string) string {
	return strings.NewReplacer("{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{bytes}", "BLOB",
		"{clustered}", " WITHOUT ROWID", "{schemalock}", "", "{unlogged}", "",
		"{clock}", "CAST(unixepoch('subsec') * 1000000 AS INTEGER)").Replace(statement)
}

func (db *sqlite) close() error {
	db.closing.Do(func() { close(db.closed) })
	<-db.stopped
	db.statements.close()
	return errors.Join(db.readers.Close(), db.conn.Close(), db.writers.Close())
}

// statements prepares each statement once. It ignores cancellation: every
// statement is short, and watching a context costs a goroutine per query.
type statements struct {
	prepare func(context.Context, string) (*sql.Stmt, error)
	cache   sync.Map
}

func (s *statements) get(statement string) (*sql.Stmt, error) {
	if stmt, ok := s.cache.Load(statement); ok {
		return stmt.(*sql.Stmt), nil
	}
	// A write transaction holds the whole database, so it needs no row locks.
	stmt, err := s.prepare(context.Background(), strings.TrimSuffix(statement, forUpdate))
	if err != nil {
		return nil, err
	}
	if other, raced := s.cache.LoadOrStore(statement, stmt); raced {
		return other.(*sql.Stmt), stmt.Close()
	}
	return stmt, nil
}

func (s *statements) exec(_ context.Context, statement string, args ...any) (int64, error) {
	stmt, err := s.get(statement)
	if err != nil {
		return 0, err
	}
	return affected(stmt.Exec(args...))
}

func (s *statements) query(_ context.Context, statement string, args ...any) (*sql.Rows, error) {
	stmt, err := s.get(statement)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}

func (s *statements) close() {
	for _, stmt := range s.cache.Range {
		_ = stmt.(*sql.Stmt).Close()
	}
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
