package gateway

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// A ticket says that a token was given a job. The worker keeps it, so any gateway can take the
// answer at any later time, when the job has long gone to others. It is sealed with a key of
// that token's, and so can be neither forged nor read: a worker does not learn that it is a recount.
type ticket struct {
	run string // its random identifier
	ticketNumbers
}

type ticketNumbers struct{ Task, Round, IssuedMillis int64 }

var errBadTicket = errors.New("the ticket was not given to this token")

func newSeal(t model.Token) (cipher.AEAD, error) {
	key := sha256.Sum256([]byte(t.TicketKey))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func newTicket(run model.Run, job model.Job) ticket {
	return ticket{run.UID, ticketNumbers{job.Task, job.Round, time.Now().UnixMilli()}}
}

func (t ticket) key() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d", t.run, t.Task, t.Round))
	return hex.EncodeToString(sum[:12])
}

func (t ticket) age() time.Duration { return time.Since(time.UnixMilli(t.IssuedMillis)) }

func (t ticket) sealed(seal cipher.AEAD) (string, error) {
	plain, err := binary.Append(nil, binary.BigEndian, t.ticketNumbers)
	return base64.RawURLEncoding.EncodeToString(seal.Seal(nil, nil, append(plain, t.run...), nil)), err
}

func openTicket(seal cipher.AEAD, text string) (t ticket, err error) {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		data, err = seal.Open(nil, nil, data, nil)
	}
	plain := bytes.NewBuffer(data)
	if err != nil || binary.Read(plain, binary.BigEndian, &t.ticketNumbers) != nil {
		return t, errBadTicket
	}
	t.run = plain.String()
	return t, nil
}
