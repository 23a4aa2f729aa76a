from polyseme.cli import main

main()
