package remote

import "sync/atomic"

// portion is how many items one request carries. It halves when a request may be too large for something
// on the way. In case that was not the reason it grows back: slowly, or at once if a single item fails too.
type portion struct {
	most  int
	limit atomic.Int64 // 0 until a request was too large
}

func (p *portion) size() int {
	if limit := int(p.limit.Load()); limit > 0 {
		return min(limit, p.most)
	}
	return p.most
}

// adapt takes in what became of a request for some of the items that waited. It reports whether to try again with fewer.
func (p *portion) adapt(sent, waiting int, err error) (fewer bool) {
	switch size := p.size(); {
	case err == nil && sent < waiting:
		p.limit.Store(int64(size + 1))
	case mayBeTooLarge(err) && min(sent, size) > 1:
		p.limit.Store(int64(min(sent, size) / 2))
		return true
	case mayBeTooLarge(err):
		p.limit.Store(0)
	}
	return false
}
