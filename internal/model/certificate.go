package model

import "time"

// Certificate is what a gateway serves HTTPS with.
type Certificate struct {
	Name      string    `json:"name"`
	ExpiresAt time.Time `json:"expires_at,omitzero"` // zero until the authority has issued one
}
