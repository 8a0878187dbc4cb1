package localserver_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/nqueens/nqueens/internal/localserver"
)

// A child holds a copy of every open socket from its fork until its exec.
func TestAFreePortCanBeUsedAtOnceWhileChildrenStart(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var starters sync.WaitGroup
	defer starters.Wait()
	defer stop()
	for range 4 {
		starters.Go(func() {
			for ctx.Err() == nil {
				_ = exec.Command(os.Args[0] + ".absent").Run()
			}
		})
	}
	for range 200 {
		port, err := localserver.FreePort()
		must(t, err)
		must(t, localserver.CheckPort(port))
		listener, err := net.Listen("tcp", localserver.Address(port))
		must(t, err)
		must(t, listener.Close())
	}
}

// Among 500 ports drawn independently, about six pairs would be the same.
func TestAnIdlePortIsNotHandedOutTwice(t *testing.T) {
	given := map[int]bool{}
	for range 500 {
		port, err := localserver.FreePort()
		must(t, err)
		if given[port] {
			t.Fatalf("port %d was handed out twice", port)
		}
		given[port] = true
	}
}

func TestAPortInUseIsNamed(t *testing.T) {
	port, err := localserver.FreePort()
	must(t, err)
	listener, err := net.Listen("tcp", localserver.Address(port))
	must(t, err)
	defer listener.Close()
	if err := localserver.CheckPort(port); err == nil || !strings.Contains(err.Error(), "is not free") {
		t.Errorf("with a listener on it: %v", err)
	}
}
