package localserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/nqueens/nqueens/internal/durable"
)

var errLocked = errors.New("locked")

// Cluster is a Postgres and a Redis that keep their data, passwords and ports
// in one directory from each start to the next.
type Cluster struct {
	Postgres, Redis *Server
	// EnvFile is a shell script that sets NQUEENS_DB and NQUEENS_REDIS, and gives pg_dump the service nqueens.
	EnvFile string

	lock *os.File
}

type clusterSettings struct {
	Postgres serverSettings `json:"postgres"`
	Redis    serverSettings `json:"redis"`
}

type serverSettings struct {
	Port     int    `json:"port"`
	Password string `json:"password"`
}

// StartCluster starts the servers in dir, which it creates the first time.
func StartCluster(ctx context.Context, dir string) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// Others may pass through, since under root Postgres runs as another user.
	if err := os.MkdirAll(dir, 0o711); err != nil {
		return nil, err
	}
	c := &Cluster{EnvFile: filepath.Join(dir, "env")}
	if c.lock, err = os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return nil, err
	}
	if err := c.start(ctx, dir); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, dir string) error {
	if err := lock(c.lock); errors.Is(err, errLocked) {
		return fmt.Errorf("a cluster is already running in %s", dir)
	} else if err != nil {
		return err
	}
	settings, err := loadSettings(filepath.Join(dir, "cluster.json"))
	if err != nil {
		return err
	}
	if c.Redis, err = StartRedis(ctx, settings.Redis.config(filepath.Join(dir, "redis"))); err != nil {
		return err
	}
	if c.Postgres, err = StartPostgres(ctx, settings.Postgres.config(filepath.Join(dir, "postgres"))); err != nil {
		return err
	}
	// A service file keeps the password off the command line of Postgres's own tools.
	services := filepath.Join(dir, "pg_service.conf")
	return errors.Join(
		durable.WriteFile(services, fmt.Appendf(nil, "[nqueens]\nhost=127.0.0.1\nport=%d\ndbname=nqueens\nuser=nqueens\npassword=%s\n",
			settings.Postgres.Port, settings.Postgres.Password)),
		durable.WriteFile(c.EnvFile, fmt.Appendf(nil, "export NQUEENS_DB='%s'\nexport NQUEENS_REDIS='%s'\nexport PGSERVICEFILE='%s'\n",
			c.Postgres.URL(), c.Redis.URL(), strings.ReplaceAll(services, "'", `'\''`))))
}

func (s serverSettings) config(dir string) Config {
	return Config{Dir: dir, Port: s.Port, Password: s.Password}
}

// loadSettings reads the settings, fills in what is missing, moves off any port
// that something else has taken, and saves the result.
func loadSettings(path string) (clusterSettings, error) {
	var settings clusterSettings
	saved, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(saved, &settings)
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return settings, fmt.Errorf("read %s: %w", path, err)
	}
	for _, server := range []*serverSettings{&settings.Postgres, &settings.Redis} {
		if server.Password == "" {
			server.Password = rand.Text()
		}
		for server.Port == 0 || settings.Postgres.Port == settings.Redis.Port || CheckPort(server.Port) != nil {
			if server.Port, err = FreePort(); err != nil {
				return settings, err
			}
		}
	}
	if saved, err = json.MarshalIndent(settings, "", "  "); err != nil {
		return settings, err
	}
	return settings, durable.WriteFile(path, saved)
}

// Supervise restarts a server that ends, until ctx does or a restart fails.
func (c *Cluster) Supervise(ctx context.Context, restarting func(name string)) error {
	for {
		var ended *Server
		select {
		case <-ctx.Done():
			return nil
		case <-c.Postgres.exited:
			ended = c.Postgres
		case <-c.Redis.exited:
			ended = c.Redis
		}
		restarting(ended.program.name)
		if err := ended.Restart(ctx); err != nil && ctx.Err() == nil {
			return err
		}
	}
}

// Close shuts the servers down cleanly.
func (c *Cluster) Close() error {
	var err error
	for _, server := range []*Server{c.Redis, c.Postgres} {
		if server != nil {
			err = errors.Join(err, server.Close())
		}
	}
	return errors.Join(err, c.lock.Close())
}
