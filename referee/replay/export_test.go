package replay

// ProcessGroup waits for the pool's browser, and returns the group that its processes are in.
func (p *Pool) ProcessGroup() int {
	p.mu.Lock()
	current := p.current
	p.mu.Unlock()
	<-current.started
	return current.browser.ProcessGroup()
}
