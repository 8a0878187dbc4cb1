package localserver

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

// FreePort returns an unused loopback port. It is below the range that the
// system hands to outgoing connections, so none takes it during a restart.
func FreePort() (int, error) {
	const first, count = 12000, 20000
	var err error
	for range 100 {
		port := first + rand.IntN(count)
		if err = CheckPort(port); err == nil {
			return port, nil
		}
	}
	return 0, err
}

// CheckPort reports whether a loopback port can be listened on.
func CheckPort(port int) error {
	listener, err := net.Listen("tcp", Address(port))
	if err != nil {
		return fmt.Errorf("port %d is not free: %w", port, err)
	}
	return listener.Close()
}

// Address is the loopback address with that port.
func Address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
