package testserver

import (
	"bufio"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/nqueens/nqueens/internal/localserver"
)

func brief(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func connect(t *testing.T, address string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), address)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func TestRedisFreezesAndRestartsEmpty(t *testing.T) {
	t.Parallel()
	server := Redis(t)
	options, err := redis.ParseURL(server.URL)
	check(t, err)
	options.ContextTimeoutEnabled = true
	client := redis.NewClient(options)
	defer client.Close()
	check(t, client.Set(t.Context(), "key", "value", 0).Err())

	stranger := redis.NewClient(&redis.Options{Addr: options.Addr})
	defer stranger.Close()
	if stranger.Get(t.Context(), "key").Err() == nil {
		t.Error("Redis answered without a password")
	}

	server.Freeze()
	if client.Ping(brief(t)).Err() == nil {
		t.Error("a frozen Redis answered")
	}
	server.Thaw()
	if got := client.Get(t.Context(), "key").Val(); got != "value" {
		t.Errorf("after a thaw, key = %q", got)
	}
	server.Restart()
	if keys, err := client.DBSize(t.Context()).Result(); keys != 0 || err != nil {
		t.Errorf("after a restart: %d keys, %v", keys, err)
	}
}

func TestPostgresKeepsCommitsThroughACrash(t *testing.T) {
	t.Parallel()
	server := Postgres(t)
	conn := connect(t, server.URL)
	_, err := conn.Exec(t.Context(), "CREATE TABLE kept AS SELECT 92 AS n")
	check(t, err)

	server.Freeze()
	if conn.Ping(brief(t)) == nil {
		t.Error("a frozen Postgres answered")
	}
	server.Kill()
	if _, err := pgx.Connect(t.Context(), server.URL); err == nil {
		t.Error("a killed Postgres answered")
	}
	server.Restart()
	var n int
	check(t, connect(t, server.URL).QueryRow(t.Context(), "SELECT n FROM kept").Scan(&n))
	if n != 92 {
		t.Errorf("n = %d after a restart", n)
	}
}

func TestDatabasesAreSeparate(t *testing.T) {
	t.Parallel()
	for range 2 {
		_, err := connect(t, Database(t)).Exec(t.Context(), "CREATE TABLE once (n int)")
		check(t, err)
	}
}

func TestServerEndsWithAKilledTestBinary(t *testing.T) {
	t.Parallel()
	if os.Getenv("NQUEENS_TEST_VICTIM") != "" {
		server := Redis(t)
		server.Freeze()
		fmt.Println(server.URL)
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	NeedServers(t)
	scratch := t.TempDir()
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "NQUEENS_TEST_VICTIM=1", "TMPDIR="+scratch)
	_, err := victim.StdinPipe()
	check(t, err)
	output, err := victim.StdoutPipe()
	check(t, err)
	check(t, victim.Start())
	line, _, err := bufio.NewReader(output).ReadLine()
	check(t, err)
	check(t, victim.Process.Kill())
	_ = victim.Wait()

	address, err := url.Parse(string(line))
	check(t, err)
	port, err := strconv.Atoi(address.Port())
	check(t, err)
	Eventually(t, "the port is free and the directory is gone", func() bool {
		left, err := os.ReadDir(scratch)
		return err == nil && len(left) == 0 && localserver.CheckPort(port) == nil
	})
}
