package localserver

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9"
)

// StartRedis starts a Redis that never evicts and keeps nothing on disk.
func StartRedis(ctx context.Context, config Config) (*Server, error) {
	binary, err := FindRedis()
	if err != nil {
		return nil, err
	}
	return start(ctx, program{
		name:    "redis",
		prepare: func(context.Context, Config) error { return nil },
		command: func(c Config) *exec.Cmd {
			cmd := exec.Command(binary, "-", "--bind", "127.0.0.1", "--port", strconv.Itoa(c.Port),
				"--save", "", "--appendonly", "no", "--maxmemory-policy", "noeviction")
			// On standard input the password stays out of the process list.
			cmd.Stdin = strings.NewReader(fmt.Sprintf("requirepass %q\n", c.Password))
			return cmd
		},
		ping: pingRedis,
		url: func(c Config) string {
			return (&url.URL{Scheme: "redis", User: url.UserPassword("default", c.Password), Host: Address(c.Port), Path: "/0"}).String()
		},
		stop:  syscall.SIGTERM,
		crash: os.Kill,
	}, config)
}

// FindRedis returns the path of Redis, or of Valkey, which some systems ship in its place.
func FindRedis() (string, error) {
	for _, name := range []string{"redis-server", "valkey-server"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("redis-server is %w (try apt install redis-server, or brew install redis)", ErrNotInstalled)
}

func pingRedis(ctx context.Context, c Config) error {
	// The client would log each refused connection, so try a plain one first.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", Address(c.Port))
	if err != nil {
		return err
	}
	defer conn.Close()
	client := redis.NewClient(&redis.Options{Addr: Address(c.Port), Password: c.Password, MaxRetries: -1})
	defer client.Close()
	return client.Ping(ctx).Err()
}
