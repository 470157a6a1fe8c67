"""Small positions whose tactics can be checked by eye. The formation is four in a row."""

ROW = "oooo/..../..../...."

WHITE_WINS = f"nnnnn./....../....../....../....../....../NNN.../...N../....../SS.... {ROW} w 3 -"
"""d3F wins."""

BLACK_THREATENS = (
    f"....nn/....../.sss../s...../....../....../....../....../....../SSSSS. {ROW} w 3 -"
)
"""Black needs all three actions, so a quarter turn of the Pool is a defence, and the only one."""

HOPELESS = f"....nn/....../...s../sss.../....../....../....../....../....../SSSSS. {ROW} w 3 -"

GIFT = f"....nn/....../s...../s...../s...../s...../....../....../....../SSSSS. {ROW} w 1 -"
"""Either Rotate would hand Black the formation."""

QUIET = f"ssssss/ssssss/....../....../....../....../....../....../NNNNNN/NNNNNN {ROW} b 3 -"
