package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/grcrawler/grcrawler/internal/store"
)

const (
	databaseVariable = "GRCRAWLER_DATABASE_URL"
	// databaseStall is how long a command may idle inside a transaction.
	databaseStall = 30 * time.Second
)

// storeFlags say where a crawl is stored.
type storeFlags struct {
	cmd      *cobra.Command
	dir      string
	database string
}

// addStoreFlags adds --database, and --dir unless the command has it from its
// settings; such a command sets dir itself.
func addStoreFlags(cmd *cobra.Command) *storeFlags {
	f := &storeFlags{cmd: cmd}
	if cmd.Flags().Lookup("dir") == nil {
		cmd.Flags().StringVar(&f.dir, "dir", "grcrawler-data", "the crawl directory")
	}
	cmd.Flags().StringVar(&f.database, "database", "", "PostgreSQL `URL` of a cluster, in place of --dir (or set "+databaseVariable+")")
	return f
}

// databaseURL is empty if the store is the directory's.
func (f *storeFlags) databaseURL() string {
	if f.cmd.Flags().Changed("database") {
		return f.database
	}
	return os.Getenv(databaseVariable)
}

// open opens a store that must already exist.
func (f *storeFlags) open(ctx context.Context) (*store.Store, error) {
	if url := f.databaseURL(); url != "" {
		return store.Connect(ctx, url, databaseStall)
	}
	return store.Open(ctx, f.dir)
}

// create opens the store, and makes it if need be.
func (f *storeFlags) create(ctx context.Context) (*store.Store, error) {
	if f.databaseURL() != "" {
		return f.open(ctx)
	}
	return store.Create(ctx, f.dir)
}
