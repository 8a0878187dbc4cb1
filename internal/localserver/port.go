package localserver

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"time"
)

// claims holds the UDP twin of each port handed out, until this process ends. That
// keeps FreePort, in any process, off a port whose server has yet to start or is down.
var claims struct {
	sync.Mutex
	held []net.PacketConn
}

// FreePort returns an unused loopback port. It is below the range that the
// system hands to outgoing connections, so none takes it during a restart.
func FreePort() (int, error) {
	const first, count = 12000, 20000
	var err error
	for range 100 {
		port := first + rand.IntN(count)
		if err = claim(port); err == nil {
			return port, nil
		}
	}
	return 0, err
}

func claim(port int) error {
	twin, err := net.ListenPacket("udp", Address(port))
	if err != nil {
		return err
	}
	if err := CheckPort(port); err != nil {
		_ = twin.Close()
		return err
	}
	claims.Lock()
	defer claims.Unlock()
	claims.held = append(claims.held, twin)
	return nil
}

// CheckPort fails if something listens on a loopback port. It does not try listening
// there itself: a child forked meanwhile would keep the port busy until its exec.
func CheckPort(port int) error {
	if conn, err := net.DialTimeout("tcp", Address(port), time.Second); err == nil {
		_ = conn.Close()
		return fmt.Errorf("port %d is not free: another program listens on it", port)
	}
	return nil
}

// Address is the loopback address with that port.
func Address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
