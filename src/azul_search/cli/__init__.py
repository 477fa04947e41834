"""The `azul` command. main.py starts it, commands/ reads what was asked, and drawing/ shows the answers."""
