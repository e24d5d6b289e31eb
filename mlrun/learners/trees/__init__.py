"""Decision trees and forests, on one tree structure."""
