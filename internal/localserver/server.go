// Package localserver runs Redis and Postgres as child processes on loopback,
// for the local cluster and for tests. A server never outlives the program
// that started it, however that program ends.
package localserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// ErrNotInstalled means that a server's program was not found.
var ErrNotInstalled = errors.New("not installed")

const (
	startTimeout = 2 * time.Minute // allows for crash recovery
	stopTimeout  = 30 * time.Second
	pollInterval = 20 * time.Millisecond
)

// Config describes a server. The zero value gives a throwaway one.
type Config struct {
	Dir      string   // holds the data and the log; "" is a temporary directory, removed at the end
	Port     int      // 0 picks a free one
	Password string   // "" makes a random one
	Args     []string // added to the server's command line
}

// program is what differs between Redis and Postgres.
type program struct {
	name    string
	prepare func(context.Context, Config) error
	command func(Config) *exec.Cmd
	ping    func(context.Context, Config) error
	url     func(Config) string
	stop    os.Signal // shuts down cleanly
	crash   os.Signal // ends the server and its children at once, saving nothing
}

// Server is one Redis or Postgres. Its methods are for one goroutine at a time.
type Server struct {
	program  program
	config   Config
	watchdog *Watchdog
	process  *os.Process
	exited   chan struct{}
}

func start(ctx context.Context, p program, config Config) (*Server, error) {
	var scratch string
	var err error
	if config.Dir == "" {
		if scratch, err = os.MkdirTemp("", "nqueens-"+p.name+"-"); err != nil {
			return nil, err
		}
		config.Dir = scratch
	}
	if config.Password == "" {
		config.Password = rand.Text()
	}
	s := &Server{program: p, config: config}
	if s.watchdog, err = NewWatchdog(p.crash, scratch); err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	if err := s.firstStart(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) firstStart(ctx context.Context) error {
	if err := os.MkdirAll(s.config.Dir, 0o700); err != nil {
		return err
	}
	if err := s.program.prepare(ctx, s.config); err != nil {
		return err
	}
	if s.config.Port == 0 {
		port, err := FreePort()
		if err != nil {
			return err
		}
		s.config.Port = port
	}
	return s.Restart(ctx)
}

// URL is the server's address, with its password.
func (s *Server) URL() string { return s.program.url(s.config) }

func (s *Server) logFile() string { return filepath.Join(s.config.Dir, s.program.name+".log") }

// Restart kills the server if it runs, starts it on the same port and data,
// and waits until it answers.
func (s *Server) Restart(ctx context.Context) error {
	s.Kill()
	if err := CheckPort(s.config.Port); err != nil {
		return fmt.Errorf("start %s: %w", s.program.name, err)
	}
	_ = os.Rename(s.logFile(), s.logFile()+".old") // the last log, if any, may explain a crash
	log, err := os.Create(s.logFile())
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.program.command(s.config)
	cmd.Args = append(cmd.Args, s.config.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.config.Dir, log, log
	if err := s.watchdog.Start(cmd); err != nil {
		return fmt.Errorf("start %s: %w", s.program.name, err)
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = s.watchdog.Wait(cmd) // the log says more than the exit status
		close(exited)
	}()
	return s.awaitReady(ctx)
}

func (s *Server) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := s.program.ping(ctx, s.config)
		if err == nil {
			return nil
		}
		if wrongPassword(err) {
			return fmt.Errorf("the data in %s was made with another password", s.config.Dir)
		}
		select {
		case <-s.exited:
			log, _ := os.ReadFile(s.logFile())
			return fmt.Errorf("%s stopped as it started: %s", s.program.name, oneLine(log))
		case <-ctx.Done():
			return fmt.Errorf("%s did not answer (%w): %w", s.program.name, err, ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

// Kill ends the server as a crash would, and waits until it is gone.
func (s *Server) Kill() { s.end(s.program.crash) }

// Close shuts the server down cleanly and removes a temporary directory.
func (s *Server) Close() error {
	s.end(s.program.stop)
	return s.watchdog.Close()
}

func (s *Server) end(signal os.Signal) {
	if s.process == nil {
		return
	}
	// Signalling fails only when the process has already ended.
	_ = s.process.Signal(signal)
	_ = s.Thaw()
	select {
	case <-s.exited:
	case <-time.After(stopTimeout):
		_ = s.process.Kill()
		<-s.exited
	}
	s.process = nil
}

// Freeze suspends the server: its connections stay open and get no answer.
func (s *Server) Freeze() error { return suspend(s.process, true) }

// Thaw undoes Freeze.
func (s *Server) Thaw() error { return suspend(s.process, false) }

func oneLine(output []byte) string { return strings.Join(strings.Fields(string(output)), " ") }
