"""The experiments of Chai & Hsu and of Peng, Ito & Furugori."""
